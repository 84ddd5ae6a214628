Bay_Object:
	db 0
	events
	warp_event 0, 0, LAST_MAP, 1
	events
	events
	arrivals 1
