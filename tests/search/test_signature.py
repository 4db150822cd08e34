"""A change that is meant to move the signature updates it here and in the manual."""

from benchmarks import signature


def test_the_searches_visit_the_published_number_of_nodes():
    assert signature.nodes() == 321_506
