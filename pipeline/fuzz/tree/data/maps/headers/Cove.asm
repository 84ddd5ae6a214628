	map_header Cove, COVE, OVERWORLD, WEST
	connection BAY, -1
	dw Cove_Object
