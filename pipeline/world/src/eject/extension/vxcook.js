// vxcook's extension for Tiled. It lists the last cook's findings in the Issues view, and keeps each
// object's picture in step with its sprite or generator. It runs no program.
//
// vxcook writes findings.json beside this file, and Tiled runs an extension again whenever its
// folder changes, so the list follows a watcher by itself.

/**
 * @typedef {{x: number, y: number, side: number}} Area A square of a map, in pixels.
 * @typedef {object} Finding
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string | null} hint
 * @property {string | null} file From the project's folder.
 * @property {string | null} map
 * @property {string | null} place
 * @property {Area | null} area
 */

// Extensions share their globals.
(() => {
  const MARKERS = "vxcook-markers";
  const folder = FileInfo.path(__filename);
  const project = FileInfo.path(FileInfo.path(folder));

  /** @returns {Finding[]} */
  function readFindings() {
    const path = `${folder}/findings.json`;
    if (!File.exists(path)) {
      return [];
    }
    const file = new TextFile(path, TextFile.ReadOnly);
    const text = file.readAll();
    file.close();
    return JSON.parse(text);
  }

  /**
   * @param {Layers} parent
   * @returns {MapObject[]}
   */
  function objectsOf(parent) {
    /** @type {MapObject[]} */
    let objects = [];
    for (let index = 0; index < parent.layerCount; index += 1) {
      const layer = parent.layerAt(index);
      objects = objects.concat(layer.isGroupLayer ? objectsOf(layer) : layer.objects || []);
    }
    return objects;
  }

  /**
   * Opens the finding's file, and selects the objects on its cell or else the block there.
   * @param {Finding} finding
   */
  function goTo({ file, map, area }) {
    if (!file || !/\.(tm[jx]|ts[jx]|json)$/i.test(file)) {
      const eject = map ? ` To edit the map here, run: vxcook eject ${map}` : "";
      tiled.alert(`This is not in a Tiled file.${eject}`, "vxcook");
      return;
    }
    const asset = tiled.open(`${project}/${file}`);
    if (!asset || !asset.isTileMap || !area) {
      return;
    }
    const isHere = (/** @type {number} */ middle, /** @type {number} */ start) =>
      middle >= start && middle < start + area.side;
    const objects = objectsOf(asset).filter(
      (it) => isHere(it.x + it.width / 2, area.x) && isHere(it.y + it.height / 2, area.y),
    );
    asset.selectedObjects = objects;
    if (objects.length > 0) {
      asset.currentLayer = objects[0].layer;
    } else {
      const [x, y] = [area.x / asset.tileWidth, area.y / asset.tileHeight].map(Math.floor);
      asset.selectedArea.set(Qt.rect(x, y, 1, 1));
    }
    tiled.mapEditor.currentMapView.centerOn(area.x + area.side / 2, area.y + area.side / 2);
  }

  /**
   * What a property says, whether it was picked from a list or typed.
   * @param {Owner} owner
   * @param {string} name
   */
  function choiceOf(owner, name) {
    const value = owner.property(name);
    return typeof value === "object" ? value.value : value;
  }

  /**
   * Gives each object that shows a marker the one of its own sprite or generator.
   * @param {TileMap} map
   */
  function matchPictures(map) {
    for (const object of objectsOf(map)) {
      const shown = object.tile;
      if (!shown || shown.tileset.name !== MARKERS) {
        continue;
      }
      for (const name of ["sprite", "generator"]) {
        const choice = choiceOf(object, name);
        const tile = shown.tileset.tiles.find((it) => choiceOf(it, name) === choice);
        if (choice !== undefined && tile && tile.id !== shown.id) {
          object.tile = tile;
        }
      }
    }
  }

  for (const finding of readFindings()) {
    const where = [finding.map || finding.file, finding.place].filter(Boolean).join(", ");
    const text = [where, finding.message].filter(Boolean).join(": ");
    const line = finding.hint ? `${text}; ${finding.hint}` : text;
    tiled[finding.severity === "error" ? "error" : "warn"](line, () => goTo(finding));
  }

  tiled.assetAboutToBeSaved.connect((asset) => {
    if (asset.isTileMap) {
      matchPictures(asset);
    }
  });
})();
