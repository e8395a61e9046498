// Written by `netmsg import`, and yours to edit from here on.
// With netmsg's feature `schema`, this gives the schema that was imported:
//
//     Schema::new(Framing::ID_LEN)
//         .with_set::<Messages2>()
//         .with_type::<awkward::Default_>()
//         .with_type::<lobby::lobby::Inner>()
//         .with_type::<lobby::Outer>()
//         .with_type::<netmsg_::Unsent>()
//         .with_type::<rustfmt_::Unsent>()

use netmsg::{MessageSet, NetData, NetMessage, VecMap};

#[derive(Clone, Debug, PartialEq, MessageSet)]
pub enum Messages2 {
    Messages(Messages),
    Keyword(awkward::KeywordMsg),
    Collision(awkward::CollisionMsg),
    Enum(awkward::EnumMsg),
    Map(awkward::MapMsg),
    登录(玩家::登录Msg),
    #[rustfmt::skip]
    ListTheRewardsOfTheSeasonalGuildTournamentThatAreUnclaimed(awkward::ListTheRewardsOfTheSeasonalGuildTournamentThatAreUnclaimedMsg),
    AwkwardPing(awkward::PingMsg),
    GamePing(game::PingMsg),
    Large(Box<game::LargeMsg>),
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "Box")]
pub struct Box_ {
    pub items: Box<[Vec_]>,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "Option")]
pub struct Option_ {
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "Self")]
pub struct Self_;

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "Vec")]
pub struct Vec_ {
    pub items: Vec<i32>,
}

#[derive(Clone, Debug, Default, PartialEq, NetData)]
#[msg(rename = "VecMap")]
pub struct VecMap_ {
    pub selves: VecMap<i32, Self_>,
}

#[derive(Clone, Debug, Default, PartialEq, NetMessage)]
#[msg(id = -7)]
pub struct Messages {
    pub r#box: Box_,
    pub option: Option_,
    pub map: VecMap_,
}

pub mod awkward {
    use netmsg::{NetData, NetMessage, VecMap};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Awkward.Color")]
    #[allow(clippy::enum_variant_names)]
    pub enum Color {
        #[default]
        #[msg(rename = "COLOR_RED")]
        ColorRed = 0,
        #[msg(rename = "COLOR_GREEN")]
        ColorGreen = 1,
        #[msg(rename = "COLOR_BLUE")]
        ColorBlue = 2,
    }

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Awkward.E_ALIASED")]
    pub enum EAliased {
        #[default]
        #[msg(rename = "FIRST")]
        First = 0,
        #[msg(rename = "SELF")]
        Self_ = 1,
        #[msg(rename = "A_B_C")]
        Abc = 2,
        A = 3,
    }

    impl EAliased {
        pub const DEFAULT: Self = Self::First;
        pub const A_2: Self = Self::A;
        pub const FIXED_LEN: Self = Self::A;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Awkward.E_EMPTY")]
    #[repr(i32)]
    pub enum EEmpty {
        #[msg(unknown)]
        Undeclared(i32) = 0,
    }

    impl Default for EEmpty {
        fn default() -> Self {
            Self::Undeclared(0)
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "Awkward.E_FROM_ONE")]
    #[repr(i32)]
    pub enum EFromOne {
        Undeclared = 1,
        #[msg(rename = "MAX")]
        Max = 2147483647,
        #[msg(rename = "MIN")]
        Min = -2147483648,
        #[msg(unknown)]
        Undeclared2(i32) = 0,
    }

    impl Default for EFromOne {
        fn default() -> Self {
            Self::Undeclared2(0)
        }
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Awkward.Default")]
    pub struct Default_;

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Awkward.ITEM_DATA")]
    pub struct ItemData2 {
        pub count: i16,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Awkward.ItemData")]
    pub struct ItemData {
        pub count: i64,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Awkward.Node")]
    pub struct Node {
        pub children: Vec<Node>,
        pub branches: Box<[super::game::Branch]>,
        #[msg(rename = "byName")]
        pub by_name: VecMap<String, Node>,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Awkward.String")]
    pub struct String_ {
        pub text: String,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 16)]
    #[msg(rename = "Awkward.KeywordMsg")]
    pub struct KeywordMsg {
        pub r#type: i32,
        #[msg(rename = "self")]
        pub self_: i32,
        #[msg(rename = "Self")]
        pub self_2: i32,
        #[msg(rename = "crate")]
        pub crate_: i32,
        #[msg(rename = "super")]
        pub super_: i32,
        pub r#gen: i32,
        #[msg(rename = "Match")]
        pub r#match: i32,
        pub r#struct: i32,
        pub wrapped: String_,
        pub item: super::game::r#type::crate_::Item,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 17)]
    #[msg(rename = "Awkward.CollisionMsg")]
    pub struct CollisionMsg {
        #[msg(rename = "playerID")]
        pub player_id_3: u8,
        #[msg(rename = "PlayerId")]
        pub player_id_4: u8,
        pub player_id: u8,
        pub player_id_2: u8,
        #[msg(rename = "_")]
        pub unnamed: u8,
        #[msg(rename = "__")]
        pub unnamed_2: u8,
        pub _1st: u8,
        pub shouted: ItemData2,
        pub plain: ItemData,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 18)]
    #[msg(rename = "Awkward.EnumMsg")]
    pub struct EnumMsg {
        pub empty: EEmpty,
        pub unset: EFromOne,
        pub aliased: EAliased,
        pub colors: Vec<Color>,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 19)]
    #[msg(rename = "Awkward.MapMsg")]
    pub struct MapMsg {
        #[msg(rename = "byFloat")]
        pub by_float: VecMap<f32, u8>,
        #[msg(rename = "byData")]
        pub by_data: VecMap<ItemData, Color>,
        pub tree: Node,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 21)]
    #[msg(rename = "Awkward.ListTheRewardsOfTheSeasonalGuildTournamentThatAreUnclaimedMsg")]
    pub struct ListTheRewardsOfTheSeasonalGuildTournamentThatAreUnclaimedMsg {
        #[rustfmt::skip]
        pub rewards: VecMap<i64, super::game::tournaments::seasonal::TheRewardsOfTheSeasonalGuildTournamentThatAPlayerHasNotClaimedYetData>,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 22)]
    #[msg(rename = "Awkward.PingMsg")]
    pub struct PingMsg;
}

pub mod game {
    use netmsg::{NetData, NetMessage};

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Game.Branch")]
    pub struct Branch {
        pub node: super::awkward::Node,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Game.Item")]
    pub struct Item {
        #[msg(rename = "isOuter")]
        pub is_outer: bool,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Game.Texts")]
    pub struct Texts {
        pub a: String,
        pub b: String,
        pub c: String,
        pub d: String,
        pub e: String,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 23)]
    #[msg(rename = "Game.PingMsg")]
    pub struct PingMsg;

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 24)]
    #[msg(rename = "Game.LargeMsg")]
    pub struct LargeMsg {
        pub first: Texts,
        pub second: Texts,
        pub third: Texts,
        pub fourth: Texts,
    }

    pub mod tournaments {
        pub mod seasonal {
            use netmsg::NetData;

            #[rustfmt::skip]
            #[derive(Clone, Debug, Default, PartialEq, NetData)]
            #[msg(rename = "Game.Tournaments.Seasonal.TheRewardsOfTheSeasonalGuildTournamentThatAPlayerHasNotClaimedYetData")]
            pub struct TheRewardsOfTheSeasonalGuildTournamentThatAPlayerHasNotClaimedYetData {
                #[rustfmt::skip]
                #[msg(rename = "theNumberOfSecondsThatAreLeftUntilTheRewardsOfThisSeasonCanNoLongerBeClaimed")]
                pub the_number_of_seconds_that_are_left_until_the_rewards_of_this_season_can_no_longer_be_claimed: i32,
            }
        }
    }

    pub mod r#type {
        pub mod crate_ {
            use netmsg::NetData;

            #[derive(Clone, Debug, Default, PartialEq, NetData)]
            #[msg(rename = "Game.Type.Crate.Item")]
            pub struct Item {
                pub outer: super::super::Item,
            }
        }
    }
}

pub mod lobby {
    use netmsg::NetData;

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Lobby.Outer")]
    pub struct Outer;

    #[allow(clippy::module_inception)]
    pub mod lobby {
        use netmsg::NetData;

        #[derive(Clone, Debug, Default, PartialEq, NetData)]
        #[msg(rename = "Lobby.Lobby.Inner")]
        pub struct Inner {
            #[msg(rename = "fromOutside")]
            pub from_outside: super::Outer,
        }
    }
}

pub mod netmsg_ {
    use netmsg::NetData;

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Netmsg.Unsent")]
    pub struct Unsent {
        pub others: Vec<super::rustfmt_::Unsent>,
    }
}

pub mod rustfmt_ {
    use netmsg::NetData;

    #[derive(Clone, Debug, Default, PartialEq, NetData)]
    #[msg(rename = "Rustfmt.Unsent")]
    pub struct Unsent;
}

pub mod 玩家 {
    use netmsg::{NetData, NetMessage};

    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, NetData)]
    #[msg(rename = "玩家.职业")]
    pub enum 职业 {
        #[default]
        战士 = 0,
        法师 = 1,
        弓箭手 = 2,
    }

    #[derive(Clone, Debug, Default, PartialEq, NetMessage)]
    #[msg(id = 20)]
    #[msg(rename = "玩家.登录Msg")]
    pub struct 登录Msg {
        pub 名字: String,
        #[msg(rename = "职业ID")]
        pub 职业_id: 职业,
    }
}
