return {
  palettes = { A = { "#ffffff", "#aa0000", { 0, 85, 0 }, "#000000" } },
  pokemon = { LIMPET = "A" },
  sprites = { sailor = "A" },
  maps = { COVE = { palette = "A", tileGroups = { [9] = 4 }, roof = { "#111111", "#222222" } } },
  world = {
    tileGroups = { OVERWORLD = { [0] = 1, 2 } },
    groupColors = { OVERWORLD = { "A", "A", "A", "A", "A", "A", "A", "A" } },
    roofGroup = { OVERWORLD = 6 },
    roofByMapIndex = { [0] = { "#111111", "#222222" } },
    spritePalettes = { [0] = "A", "A", "A", "A" },
    spriteAssignment = { [0] = 0, "random" },
  },
}
