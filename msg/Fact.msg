string relation   # a concept, a chain of them, or 'at'
uint32 subject    # its number from look
Anchor[] anchors
uint32 choice     # 0: it must hold. Else, of the facts with this number, those of one option must
uint32 option
