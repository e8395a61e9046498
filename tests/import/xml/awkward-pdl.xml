<?xml version="1.0" encoding="utf-8" ?>
<PDL>
  <!-- Names that the generated source uses itself. -->
  <packet name="ClientMsg">
    <list name="string">
      <string name="type"/>
    </list>
    <list name="FRAMING">
    </list>
  </packet>
  <!-- Names that convert alike. -->
  <packet name="C_Move">
    <list name="player">
      <int name="ID"/>
      <int name="id"/>
    </list>
  </packet>
  <packet name="Move">
    <list name="player">
      <list name="player">
        <double name="self"/>
      </list>
    </list>
  </packet>
  <packet name="c_move">
  </packet>
  <packet name="C_2D">
  </packet>
  <packet name="C_로그인">
  </packet>
</PDL>
