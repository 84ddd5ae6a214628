	const_def 1
	const COVE_DIVER

Cove_Object:
	db $1
	events
	warp_event 1 + 2, 0, BAY, 1
	events
IF DEF(_DEBUG)
	bg_event 0, 0, TEXT_SIGN
ELSE
	bg_event 1, 0, TEXT_SIGN
ENDC
	events
	object_event 1, 1, SPRITE_SAILOR, STAY, UP, TEXT_DIVER, OPP_DIVER, 2
	object_event 2, 1, SPRITE_CRATE, STAY, 0, 2, ROPE
	arrivals 1
