# Mosswood: carved trees, stumps and the pond, across the northern seam.
goto HARBOR_TOWN 10 1
wait 16
walk u 3
mark edge-of-the-wood

goto MOSSWOOD 12 10
wait 30
mark pond
pitch 3
goto MOSSWOOD 5 10
wait 16
mark stump-and-grass
