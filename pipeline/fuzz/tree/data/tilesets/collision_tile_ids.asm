Reef_Coll::
	db 0
Lagoon_Coll::
	db $01, 2, -1
