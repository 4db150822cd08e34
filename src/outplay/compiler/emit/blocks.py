"""Basic blocks as lines of text, and the spilling of their registers to the stack."""

import re
from dataclasses import dataclass, field

_REGISTER = re.compile(r"%r\d+")
_INCOMING = re.compile(r"\[(%r\d+), %(\w+)\]")
_CASTS = (
    "zext",
    "sext",
    "trunc",
    "sitofp",
    "fptosi",
    "fptrunc",
    "fpext",
    "bitcast",
    "ptrtoint",
    "inttoptr",
)


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)

    @property
    def ended(self) -> bool:
        return bool(self.lines) and self.lines[-1].startswith(("br ", "ret ", "switch "))


def phi(part: str, sources: list[tuple[str, str]]) -> str:
    return f"phi {part} " + ", ".join(f"[{reg}, %{label}]" for reg, label in sources)


def switch(part: str, reg: str, cases: dict[int, Block]) -> str:
    """The value must be one of the cases."""
    *others, (_, last) = cases.items()
    listed = " ".join(f"{part} {number}, label %{block.label}" for number, block in others)
    return f"switch {part} {reg}, label %{last.label} [{listed}]"


def spill(blocks: list[Block], resumed: list[Block]) -> None:
    """Keep on the stack each register that is made in a resumed block and used in another.

    LLVM wants every path to a use to pass its definition. A jump back into a generator seems not
    to, though it only ever goes back to where the generator was. LLVM later undoes the spills.
    """
    homes = {
        line.partition(" ")[0]: (block, line)
        for block in resumed
        for line in block.lines
        if line.startswith("%r")
    }
    by_label = {block.label: block for block in blocks}
    kinds: dict[str, str] = {}
    count = 0

    def reloaded(reg: str, user: Block, loads: list[str]) -> str:
        nonlocal count
        if reg not in homes or homes[reg][0] is user:
            return reg
        count += 1
        kinds[reg] = _type_of(homes[reg][1])
        loads.append(f"%s{count} = load {kinds[reg]}, ptr {reg}.home")
        return f"%s{count}"

    at_end: dict[Block, list[str]] = {block: [] for block in blocks}

    def incoming(found: re.Match[str]) -> str:
        source = by_label[found[2]]
        return f"[{reloaded(found[1], source, at_end[source])}, %{source.label}]"

    for block in blocks:
        lines: list[str] = []
        for line in block.lines:
            if " = phi " in line:
                line = _INCOMING.sub(incoming, line)
            else:
                line = _REGISTER.sub(lambda reg: reloaded(reg[0], block, lines), line)  # noqa: B023
            lines.append(line)
        block.lines = lines
    # No block reloads its own registers, so its stores can wait until its end.
    for reg, kind in kinds.items():
        blocks[0].lines.append(f"{reg}.home = alloca {kind}")
        at_end[homes[reg][0]].append(f"store {kind} {reg}, ptr {reg}.home")
    for block, lines in at_end.items():
        end = len(block.lines) - block.ended
        block.lines[end:end] = lines


def _type_of(line: str) -> str:
    """The type of the register that a line defines."""
    code, *words = line.replace(",", " ").split()[2:]
    if code in ("icmp", "fcmp"):
        return "i1"
    if code in _CASTS:
        return words[-1]
    if code == "getelementptr":
        return "ptr"
    if code == "extractvalue":
        return words[int(words[-1])].strip("{}")
    return words[2] if code == "select" else next(w for w in words if w not in ("nsw", "volatile"))
