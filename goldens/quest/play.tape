# The starter quest to its end, and a save.
wait 80
press a
wait 80
press a

# Round the workshop to its door, which is locked.
walk u 5
walk r 10
walk d 4
walk l 6
walk u 1
wait 80
mark locked
press a
wait 30

# The keeper tells where the key went.
walk l 1
press d
wait 10
press a
wait 80
press a
wait 80
press a
wait 80
press a
wait 80
press a

# The fisher has it.
walk r 7
walk u 4
walk l 10
walk d 10
walk r 1
press a
wait 80
press a
wait 80
mark question
press a
wait 80
press a

# The keeper makes way, and the door opens.
walk u 5
walk r 1
press a
wait 80
press a
wait 80
press a
walk r 1
walk u 1
walk r 1
walk u 1
wait 80
press a
wait 80
wait 80
press a
wait 80
press a
wait 80
mark builder
press a
wait 80
press a
wait 80
press a

walk r 1
press start
wait 40
mark menu
press a
wait 80
mark saved
press a
