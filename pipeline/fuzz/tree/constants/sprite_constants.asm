	const_def 1
	const SPRITE_SAILOR
	const SPRITE_CRATE
