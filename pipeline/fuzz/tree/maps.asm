SECTION "Maps", ROMX

INCLUDE "data/maps/headers/Cove.asm"
INCLUDE "data/maps/objects/Cove.asm"
INCLUDE "data/maps/headers/Bay.asm"
INCLUDE "data/maps/objects/Bay.asm"
Cove_Blocks:
Bay_Blocks: INCBIN "Bay.blk"
INCLUDE "texts.asm"
