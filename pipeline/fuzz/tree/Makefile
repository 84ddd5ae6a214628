# A small tree for tests. It is read and never built.
rom_obj := main.o maps.o gfx/tilesets.o

RGBASMFLAGS = -Q8 -P includes.asm
$(cove_debug_obj): RGBASMFLAGS += -D _RED -D _DEBUG
$(cove_obj): RGBASMFLAGS += -D _RED
