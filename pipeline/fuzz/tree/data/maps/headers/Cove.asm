	map_header Cove, COVE, OVERWORLD
	connection west, Bay, BAY, -1
