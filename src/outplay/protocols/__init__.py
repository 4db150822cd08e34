"""Engine protocols, GTP and Gomocup's: seat an outside engine, or be one."""

from outplay.protocols.outside import OutsideEngine, is_outside, open_match
from outplay.protocols.process import EngineFault

__all__ = ["EngineFault", "OutsideEngine", "is_outside", "open_match"]
