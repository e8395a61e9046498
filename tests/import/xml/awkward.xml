<?xml version="1.0" encoding="UTF-8"?>
<messages>
	<!-- Names that C# allows and Rust minds. It names types of awkward-shared.xml, and the reverse. -->

	<!-- No namespace, and the names of Rust's own types. -->
	<data name="Vec"><field type="list" T="int" name="items"/></data>
	<data name="Box"><field type="array" data="Vec" name="items"/></data>
	<data name="Option"><field type="string" name="text"/></data>
	<data name="Self"/>
	<data name="VecMap"><field type="dic" Tkey="int" Tvalue="Self" name="selves"/></data>
	<message id="-7" name="Messages">
		<field type="Box" name="box"/>
		<field type="Option" name="option"/>
		<field type="VecMap" name="map"/>
	</message>

	<data name="String" namespace="Awkward"><field type="string" name="text"/></data>
	<data name="Default" namespace="Awkward"/>
	<message id="0x10" name="KeywordMsg" namespace="Awkward">
		<field type="int" name="type"/>
		<field type="int" name="self"/>
		<field type="int" name="Self"/>
		<field type="int" name="crate"/>
		<field type="int" name="super"/>
		<field type="int" name="gen"/>
		<field type="int" name="Match"/>
		<field type="int" name="@struct"/>
		<field type="String" name="wrapped"/>
		<field type="Game.Type.Crate.Item" name="item"/>
	</message>
	<message id="17" name="CollisionMsg" namespace="Awkward">
		<field type="byte" name="playerID"/>
		<field type="byte" name="PlayerId"/>
		<field type="byte" name="player_id"/>
		<field type="byte" name="player_id_2"/>
		<field type="byte" name="_"/>
		<field type="byte" name="__"/>
		<field type="byte" name="_1st"/>
		<field type="ITEM_DATA" name="shouted"/>
		<field type="ItemData" name="plain"/>
	</message>
	<data name="ITEM_DATA" namespace="Awkward"><field type="short" name="count"/></data>
	<data name="ItemData" namespace="Awkward"><field type="long" name="count"/></data>

	<enum name="E_EMPTY" namespace="Awkward"/>
	<enum name="E_FROM_ONE" namespace="Awkward">
		<field name="Undeclared">1</field>
		<field name="MAX">2147483647</field>
		<field name="MIN">-0x8000_0000</field>
	</enum>
	<enum name="E_ALIASED" namespace="Awkward">
		<field name="FIRST"/>
		<field name="DEFAULT">0</field>
		<field name="SELF"/>
		<field name="A_B_C"/>
		<field name="A"/>
		<field name="a">A</field>
		<field name="FIXED_LEN">3</field>
	</enum>
	<enum name="Color" namespace="Awkward">
		<field name="COLOR_RED"/>
		<field name="COLOR_GREEN"/>
		<field name="COLOR_BLUE"/>
	</enum>
	<message id="18" name="EnumMsg" namespace="Awkward">
		<field type="enum" data="E_EMPTY" name="empty"/>
		<field type="enum" data="E_FROM_ONE" name="unset"/>
		<field type="E_ALIASED" name="aliased"/>
		<field type="list" T="Color" name="colors"/>
	</message>

	<data name="Node" namespace="Awkward">
		<field type="list" T="Node" name="children"/>
		<field type="array" data="Game.Branch" name="branches"/>
		<field type="dic" Tkey="string" Tvalue="Node" name="byName"/>
	</data>
	<message id="19" name="MapMsg" namespace="Awkward">
		<field type="dic" Tkey="float" Tvalue="byte" name="byFloat"/>
		<field type="dic" Tkey="ItemData" Tvalue="Color" name="byData"/>
		<field type="Node" name="tree"/>
	</message>

	<enum name="职业" namespace="玩家">
		<field name="战士"/>
		<field name="法师"/>
		<field name="弓箭手"/>
	</enum>
	<message id="20" name="登录Msg" namespace="玩家">
		<field type="string" name="名字"/>
		<field type="enum" data="职业" name="职业ID"/>
	</message>

	<data name="TheRewardsOfTheSeasonalGuildTournamentThatAPlayerHasNotClaimedYetData" namespace="Game.Tournaments.Seasonal">
		<field type="int" name="theNumberOfSecondsThatAreLeftUntilTheRewardsOfThisSeasonCanNoLongerBeClaimed"/>
	</data>
	<message id="21" name="ListTheRewardsOfTheSeasonalGuildTournamentThatAreUnclaimedMsg" namespace="Awkward">
		<field type="dic" Tkey="long" Tvalue="Game.Tournaments.Seasonal.TheRewardsOfTheSeasonalGuildTournamentThatAPlayerHasNotClaimedYetData" name="rewards"/>
	</message>
	<message id="22" name="PingMsg" namespace="Awkward"/>
</messages>
