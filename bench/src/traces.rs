//! The bytes that `sync` takes for a recorded game. docs/performance-sync.md describes the files.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io;

use flate2::read::GzDecoder;
use netmsg::schema::resolved::{
    Count, Endian, Int, Len, Protocol, Quantized, Rotation, TextEncoding, Type,
};
use netmsg::sync::{Encoder, Table};
use serde_json::{Value, from_value};
use support::sync::mean_size;

use crate::report::{row, table};

type Outcome<T> = Result<T, Box<dyn Error>>;

const U32: Type = Type::Int(Int::little_endian(4, false));
const COUNT: Count = Count { len: Len::I32, max: None };

pub fn report(files: &[String]) -> Outcome<()> {
    let measure = |file: &String| {
        let (encoder, bodies) = load(file).map_err(|error| format!("{file}: {error}"))?;
        let sizes =
            [(1, 0.0), (6, 0.05)].map(|(age, loss)| mean_size(&encoder, &bodies, age, loss));
        Ok(row(file.rsplit('/').next().unwrap_or(file), sizes.map(|size| format!("{size:.1}"))))
    };
    let rows = files.iter().map(measure).collect::<Outcome<Vec<_>>>()?;
    table("Bytes a tick", &["from the tick before", "from six ticks before, 5% lost"], rows);
    Ok(())
}

/// Returns the ordinary encoding of `{ tick: u32, entities: BTreeMap<u32, Entity> }` at each tick.
fn load(file: &str) -> Outcome<(Encoder, Vec<Vec<u8>>)> {
    let text = io::read_to_string(GzDecoder::new(File::open(file)?))?;
    let mut lines = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'))
        .into_iter::<Value>();
    let header = lines.next().ok_or("the file is empty")??;
    let fields = header["fields"].as_array().ok_or("the first line has no `fields`")?;
    let types = fields.iter().map(type_of).collect::<Outcome<Vec<_>>>()?;

    let mut bodies = Vec::new();
    for (tick, line) in lines.enumerate() {
        let entities: BTreeMap<u32, Vec<Value>> = from_value(line?)?;
        let mut body = netmsg::to_vec(&(tick as u32, entities.len() as u32))?;
        for (key, values) in entities {
            if values.len() != types.len() {
                return Err(format!(
                    "entity {key} of tick {tick} does not have one value for each field"
                )
                .into());
            }
            body.extend(key.to_le_bytes());
            types.iter().zip(&values).try_for_each(|(ty, value)| append(ty, value, &mut body))?;
        }
        bodies.push(body);
    }
    if bodies.len() <= 6 {
        return Err("a trace needs over six ticks".into());
    }
    let entities = Type::Map { key: U32.into(), value: Type::Tuple(types).into(), count: COUNT };
    let no_types = Protocol { version: None, types: vec![], sets: vec![], constants: vec![] };
    let table = Table::for_sync(&no_types, &Type::Tuple(vec![U32, entities]));
    Ok((Encoder::new(table, 0).ok_or("the entity cannot be synced")?, bodies))
}

fn type_of(field: &Value) -> Outcome<Type> {
    let number = |name: &str| from_value::<i32>(field[name].clone());
    Ok(match field["kind"].as_str() {
        Some("bool") => Type::Bool,
        Some("int") => Type::Int(Int::little_endian(number("bits")? as usize / 8, false)),
        Some("f32") => Type::F32(Endian::Little),
        Some("component") => {
            Type::Quantized(Quantized { lo: number("min")?, hi: number("max")?, steps: 1 })
        }
        Some("smallest_three") => Type::SmallestThree(Rotation::Array),
        Some("text") => Type::String { encoding: TextEncoding::Utf8, count: COUNT },
        _ => return Err(format!("unknown kind of field: {field}").into()),
    })
}

fn append(ty: &Type, value: &Value, body: &mut Vec<u8>) -> Outcome<()> {
    let (len, lowest) = match ty {
        Type::String { .. } => {
            return Ok(netmsg::to_buf(&from_value::<String>(value.clone())?, body)?);
        }
        Type::Bool => (1, 0),
        Type::Int(int) => (int.width, 0),
        Type::Quantized(range) => (range.width(), range.lo),
        _ => (4, 0),
    };
    let number = value
        .as_i64()
        .or(value.as_bool().map(i64::from))
        .ok_or_else(|| format!("{value} is not an integer"))?;
    body.extend(&(i128::from(number) - i128::from(lowest)).to_le_bytes()[..len]);
    Ok(())
}
