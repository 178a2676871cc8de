<?xml version="1.0" encoding="UTF-8"?>
<!-- The kinds of file that a desktop offers to open in agar. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-agar-snapshot">
    <comment>agar snapshot</comment>
    <magic><match type="string" offset="0" value="\x89AGAR\r\n\x1a"/></magic>
    <glob pattern="*.agar"/>
  </mime-type>
  <!-- Pictures have .rle too, and macros .mc, so there the first bytes decide. -->
  <mime-type type="text/x-life-rle">
    <comment>Cellular automaton pattern (RLE)</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="40">
      <match type="string" offset="0" value="x = "/>
      <match type="string" offset="0" value="#CXRLE"/>
    </magic>
    <glob pattern="*.rle"/>
  </mime-type>
  <mime-type type="text/x-life-macrocell">
    <comment>Cellular automaton pattern (Macrocell)</comment>
    <sub-class-of type="text/plain"/>
    <magic><match type="string" offset="0" value="[M2]"/></magic>
    <glob pattern="*.mc"/>
  </mime-type>
  <mime-type type="text/x-life-pattern">
    <comment>Cellular automaton pattern</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.cells"/>
    <glob pattern="*.lif"/>
    <glob pattern="*.life"/>
    <glob pattern="*.mcl"/>
  </mime-type>
</mime-info>
