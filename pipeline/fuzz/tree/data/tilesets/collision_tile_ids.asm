Reef_Coll::
	coll_tiles $01, 2
