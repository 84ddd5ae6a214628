// The part of Tiled's scripting interface that the extension uses, as Tiled 1.8 has it.

interface Owner {
  property(name: string): string | { value: string | number } | undefined;
}

interface Layers {
  layerCount: number;
  layerAt(index: number): Layer;
}

interface Layer extends Layers {
  isGroupLayer: boolean;
  objects?: MapObject[];
}

interface Tile extends Owner {
  id: number;
  tileset: { name: string; tiles: Tile[] };
}

interface MapObject extends Owner {
  x: number;
  y: number;
  width: number;
  height: number;
  layer: Layer;
  tile: Tile | null;
}

interface TileMap extends Layers {
  isTileMap: true;
  tileWidth: number;
  tileHeight: number;
  currentLayer: Layer;
  selectedObjects: MapObject[];
  selectedArea: { set(area: object): void };
}

type Asset = TileMap | { isTileMap: false };

declare const __filename: string;
declare const Qt: { rect(x: number, y: number, width: number, height: number): object };
declare const File: { exists(path: string): boolean };
declare const FileInfo: { path(path: string): string };

declare class TextFile {
  static ReadOnly: number;
  constructor(path: string, mode: number);
  readAll(): string;
  close(): void;
}

declare const tiled: {
  assetAboutToBeSaved: { connect(handler: (asset: Asset) => void): void };
  mapEditor: { currentMapView: { centerOn(x: number, y: number): void } };
  alert(text: string, title: string): void;
  error(text: string, activated: () => void): void;
  open(path: string): Asset | null;
  warn(text: string, activated: () => void): void;
};
