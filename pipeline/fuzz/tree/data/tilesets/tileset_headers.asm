Tilesets:
	tileset Reef, -1, $0A, -1, %11, TILEANIM_WATER_FLOWER
