MACRO const_def
	DEF next_const = 0
	IF _NARG
		DEF next_const = \1
	ENDC
ENDM

MACRO const
	DEF \1 EQU next_const
	DEF next_const += 1
ENDM

MACRO map_const ; id, width, height
	const \1
	DEF \1_WIDTH EQU \2
	DEF \1_HEIGHT EQU \3
ENDM

MACRO map_header ; label, id, tileset, sides
\1_h::
	db \3, \2_HEIGHT, \2_WIDTH
	dw \1_Blocks, \1_Texts, 0
	db \4
ENDM

; Only what a cook reads is filled in.
MACRO connection ; neighbour, offset
	db \1
	dw 0, 0
	db 0, 0, -2 * (\2), -2 * (\2)
	dw 0
ENDM

; Starts a list with a count of the events that follow.
MACRO events
	REDEF counter EQUS "count\@"
	db {counter}
	DEF {counter} = 0
ENDM

MACRO warp_event ; x, y, map, warp
	db \2, \1, \4 - 1, \3
	DEF {counter} += 1
ENDM

MACRO bg_event ; x, y, text
	db \2, \1, \3
	DEF {counter} += 1
ENDM

MACRO object_event ; x, y, sprite, movement, range, text, then an item or an opponent
	db \3, \2 + 4, \1 + 4, \4, \5
	IF _NARG == 6
		db \6
	ELIF _NARG == 7
		db ITEM | \6, \7
	ELSE
		db TRAINER | \6, \7, \8
	ENDC
	DEF {counter} += 1
ENDM

MACRO arrivals ; count
	REPT \1
		dw 0, 0
	ENDR
ENDM

MACRO tileset ; name, three counters, grass, animation
	db BANK(\1_GFX)
	dw \1_Block, \1_GFX, \1_Coll
	SHIFT
	db \#
ENDM

MACRO text_entry ; label, constant
	dw \1
	const \2
ENDM

MACRO text_far
	db $17
	dw \1
	db BANK(\1)
ENDM

DEF text EQUS "db 0,"
DEF line EQUS "db \"<LINE>\","
DEF done EQUS "db \"<DONE>\""
