# Through a door and up the stairs: furniture, figures and the dark of a warp.
goto HARBOR_TOWN 7 11
wait 16
walk u 1
wait 6
mark door-fading
wait 40
mark house

goto HARBOR_HOUSE 3 5
wait 2
mark house-west

goto HARBOR_HOUSE 9 2
walk r 1
wait 40
mark workshop-stairs

goto HARBOR_WORKSHOP 7 5
pitch 3
wait 16
mark workshop
