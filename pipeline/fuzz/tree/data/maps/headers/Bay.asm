	map_header Bay, BAY, OVERWORLD, EAST
	connection COVE, 1
	dw Bay_Object
