SECTION "Tilesets", ROMX

Reef_GFX:: INCBIN "gfx/reef.2bpp"
Reef_Block:: INCBIN "gfx/reef.bst"
