# Reads the sign, then walks on at dusk.
goto MEADOW 7 6
press u
wait 8
press a
wait 90
mark sign
press a
wait 4
time evening
pitch 3
walk d 1
wait 16
mark dusk
