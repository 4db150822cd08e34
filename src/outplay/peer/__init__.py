"""Play a friend over the network, with no server of ours.

messages     what is said on the wire           invitation   the code that is pasted
fingerprint  whether the rules are the same     terms        which game, on each side
ledger       both sides' actions, as one game   saved        what outlives the process
session      the game as a front end sees it    computer     a computer in the local seat
transport    the one module that knows iroh     link         lines and heartbeats on a stream
calls        handshakes, and redialling         network      its thread and its sockets
opening      hosting, joining and resuming      scripted     one game in JSON, for programs
"""
