# The Coast Road: a seam, tall grass, a ledge and the bush that can be cut.
goto HARBOR_TOWN 22 7
wait 16
walk r 1
mark before-the-seam
walk r 2
mark after-the-seam

goto COAST_ROAD 10 6
walk u 1
wait 2
mark tall-grass

goto COAST_ROAD 16 9
hold d 18
mark ledge-hop
wait 20

goto COAST_ROAD 32 5
hold d 2
wait 6
mark bush
press a
wait 20
mark bush-cut

goto COAST_ROAD 36 13
pitch 3
wait 16
mark lands-end
