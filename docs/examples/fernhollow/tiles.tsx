<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="112" columns="16">
 <image source="tiles.png" width="256" height="112"/>
 <tile id="83"><animation><frame tileid="83" duration="300"/><frame tileid="84" duration="300"/><frame tileid="85" duration="300"/><frame tileid="84" duration="300"/></animation></tile>
 <tile id="86"><animation><frame tileid="86" duration="300"/><frame tileid="87" duration="300"/><frame tileid="88" duration="300"/><frame tileid="87" duration="300"/></animation></tile>
 <tile id="97"><animation><frame tileid="97" duration="300"/><frame tileid="98" duration="300"/><frame tileid="99" duration="300"/><frame tileid="98" duration="300"/></animation></tile>
 <tile id="100"><animation><frame tileid="100" duration="300"/><frame tileid="101" duration="300"/><frame tileid="102" duration="300"/><frame tileid="101" duration="300"/></animation></tile>
 <tile id="103"><animation><frame tileid="103" duration="300"/><frame tileid="104" duration="300"/><frame tileid="105" duration="300"/><frame tileid="104" duration="300"/></animation></tile>
 <tile id="106"><animation><frame tileid="106" duration="300"/><frame tileid="107" duration="300"/><frame tileid="108" duration="300"/><frame tileid="107" duration="300"/></animation></tile>
 <tile id="109"><animation><frame tileid="109" duration="300"/><frame tileid="110" duration="300"/><frame tileid="111" duration="300"/><frame tileid="110" duration="300"/></animation></tile>
</tileset>
