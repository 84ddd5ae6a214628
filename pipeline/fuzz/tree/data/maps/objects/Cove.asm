	const_export COVE_DIVER
Cove_Object:
	db $1
	warp_event 1 + 2, 0, BAY, 1
IF DEF(_DEBUG)
	bg_event 0, 0, TEXT_A
ELSE
	bg_event 1, 0, TEXT_A
ENDC
	object_event 1, 1, SPRITE_SAILOR, STAY, UP, TEXT_B, OPP_DIVER, 2
	object_event 2, 1, SPRITE_CRATE, STAY, 0, TEXT_C, ROPE
