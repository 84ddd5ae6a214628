# After play.tape and a restart: the player is in the workshop, and the keeper has left the town.
wait 80
mark continue
press a
wait 10
mark resumed
walk d 2
hold d 10
wait 60
walk l 1
walk d 1
mark keeper-gone
