SECTION "Tables", ROMX

MapHeaderPointers::
	dw Cove_h, Bay_h

INCLUDE "data/tilesets/tileset_headers.asm"
INCLUDE "data/tilesets/collision_tile_ids.asm"

DoorTileIDPointers:
	db OVERWORLD
	dw .reef
	db -1
.reef
	db 5, 0

WarpTileIDPointers:
	dw .reef
.reef
	db 5, 6, -1

LedgeTiles:
	db 0, 1, 7, $80
	db -1

CutTreeBlockSwaps:
	db 1, 0
	db -1

HiddenObjects:
	db COVE, 1, SHOW
	db COVE, 2, HIDE
	db -1

SuperPalettes:
	dw $7fff, $03e0, $001f, 0
	dw $7fff, $7c00, $001f, 0

SpriteSheetPointerTable:
	dw SailorSprite
	db $40, BANK(SailorSprite)
	dw CrateSprite
	db $40, BANK(CrateSprite)

SailorSprite: INCBIN "gfx/sailor.2bpp"
CrateSprite: INCBIN "gfx/crate.2bpp"
FontGraphics: INCBIN "gfx/reef.1bpp"
FOR frame, 1, 4
FlowerTile{d:frame}: INCBIN "gfx/tilesets/flower/flower{d:frame}.2bpp"
ENDR
