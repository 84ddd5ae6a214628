	const_def
	map_const COVE, 2, 1 ; $00
	map_const BAY, 1, 2
