Bay_Object:
	db 0
	warp_event 0, 0, LAST_MAP, 1
