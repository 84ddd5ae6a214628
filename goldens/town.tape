# Harbor Town: the pitch ladder, the light, a sign, a talk and the menu.
# Each scene starts with `goto`, so an edit to one part of a map leaves the others playable.
goto HARBOR_TOWN 10 12
wait 16
mark quay
pitch 0
wait 15
mark from-above
pitch 4
wait 9
mark pitch-easing
time evening
wait 10
mark evening-horizon

time day
pitch 2
goto HARBOR_TOWN 5 14
hold u 2
wait 6
press a
wait 12
mark sign-typing

goto HARBOR_TOWN 12 12
hold r 2
wait 6
press a
wait 90
mark keeper-talking

# The cottage's roof hides the player, who shows through as a ghost.
time night
pitch 3
goto HARBOR_TOWN 7 7
wait 16
mark ghost-at-night

time morning
pitch 1
goto HARBOR_TOWN 11 16
wait 16
press start
mark menu-on-the-pier
