	map_header Bay, BAY, OVERWORLD
	connection east, Cove, COVE, 1
