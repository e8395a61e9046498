<messages>
	<!-- Namespaces that are Rust keywords, crates or tools, or that repeat the one around them. -->
	<data name="Item" namespace="Game.Type.Crate">
		<field type="Game.Item" name="outer"/>
	</data>
	<data name="Item" namespace="Game"><field type="bool" name="isOuter"/></data>
	<data name="Branch" namespace="Game"><field type="Awkward.Node" name="node"/></data>
	<data name="Inner" namespace="Lobby.Lobby"><field type="Outer" name="fromOutside"/></data>
	<data name="Outer" namespace="Lobby"/>
	<data name="Unsent" namespace="Netmsg"><field type="list" T="Rustfmt.Unsent" name="others"/></data>
	<data name="Unsent" namespace="Rustfmt"/>

	<message id="23" name="PingMsg" namespace="Game"/>
	<data name="Texts" namespace="Game">
		<field type="string" name="a"/>
		<field type="string" name="b"/>
		<field type="string" name="c"/>
		<field type="string" name="d"/>
		<field type="string" name="e"/>
	</data>
	<message id="24" name="LargeMsg" namespace="Game">
		<field type="Texts" name="first"/>
		<field type="Texts" name="second"/>
		<field type="Texts" name="third"/>
		<field type="Texts" name="fourth"/>
	</message>
</messages>
