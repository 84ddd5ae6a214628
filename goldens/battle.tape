# An arena through both lenses, steered, with a cry for each creature.
goto COAST_ROAD 33 10
wait 16
battle CRABLET
wait 40
mark long-lens
press select
press a
wait 40
mark short-lens
hold r 40
hold u 24
press start
mark steered
press b
wait 4
mark after-the-battle
