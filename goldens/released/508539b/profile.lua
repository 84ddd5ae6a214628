-- What shape each tile takes. Tile ids count from 0 across tilesets/tiles_FIELD.png, 16 to a row.
-- `vxcook explain MAP X,Y` names the rule that shaped a place.
return {
  tilesets = {
    FIELD = {
      cylinder = { 6, 7, 22, 23 }, -- the bush
      signpost = { 8, 9, 24, 25 },
      wall = { 10, 11, 26, 27 }, -- the rock
      prop_ground = { [5] = 0, [6] = 0, [7] = 0, [22] = 0, [23] = 0 },
    },
  },
}
