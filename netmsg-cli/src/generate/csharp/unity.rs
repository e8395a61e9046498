//! What Unity expects of a package: its folders, manifests and `.meta` files, and the names to avoid.

use serde_json::json;
use uuid::{Uuid, uuid};

use super::protocol::CSharpProtocol;
use crate::generate::package::{MetaFile, Package, Places, signature};
use crate::words::is_in;

pub const RUNTIME: &str = "Runtime";
pub const LIBRARY: &str = "Runtime/Netmsg";
pub const PROTOCOL: &str = "Runtime/Protocol";
pub const SAMPLE: &str = "Samples~/Client";

pub(super) const PLACES: Places = Places {
    folders: &["", RUNTIME, LIBRARY, PROTOCOL, "Samples~", SAMPLE],
    extensions: &[".cs", ".jslib", ".json", ".asmdef"],
    meta_file: Some(meta_file),
};

/// The UUID namespace of asset GUIDs. It can never change: scenes refer to assets by GUID.
const GUID_NAMESPACE: Uuid = uuid!("6f1d3c0e-52b7-4a89-9d41-c07e8b2a5f63");

/// The types of `UnityEngine` that scripts often use, and whose names a protocol might have too.
const COMMON_TYPES: &str = "Animation Animator Application AudioClip AudioSource Avatar Behaviour \
    Bounds Camera Canvas Collider Collision Color Color32 Component Coroutine Cursor Debug Display \
    Event EventType Font GameObject Gradient Grid Hash128 Input Joint KeyCode LayerMask Light Logger \
    Material Mathf Matrix4x4 Mesh MonoBehaviour Motion Object Physics Ping Plane PlayerPrefs Pose \
    Quaternion Random Ray Rect Renderer Resolution Resources Rigidbody Screen Shader Space Sprite \
    Terrain Texture Time Touch Transform Tree Vector2 Vector2Int Vector3 Vector3Int Vector4";

/// The settings of a plugin that only WebGL builds include.
const WEBGL_PLUGIN: &str = "  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 0
      settings:
        DefaultValueInitialized: true
  - first:
      WebGL: WebGL
    second:
      enabled: 1
      settings: {}
";

/// The package's root is no asset, and Unity ignores folders whose names end with `~`.
fn meta_file(asset: &str) -> Option<MetaFile> {
    if asset.is_empty() || asset.contains('~') {
        return None;
    }
    let (importer, settings) = match asset.rsplit_once('.') {
        Some((_, "cs")) => ("MonoImporter", ""),
        Some((_, "jslib")) => ("PluginImporter", WEBGL_PLUGIN),
        Some((_, "asmdef")) => ("AssemblyDefinitionImporter", ""),
        Some(_) => ("PackageManifestImporter", ""),
        None => ("folderAsset: yes\nDefaultImporter", ""),
    };
    let guid = Uuid::new_v5(&GUID_NAMESPACE, asset.to_lowercase().as_bytes()).simple().to_string();
    let text = format!(
        "fileFormatVersion: 2\nguid: {guid}\n{importer}:\n  externalObjects: {{}}\n{settings}"
    );
    Some(MetaFile { guid, text })
}

/// Warns of global types that have a name from `UnityEngine`. C# prefers a global type to one from
/// a `using`, so every script of the project would silently mean the generated one.
pub fn hidden_types_warning(protocol: &CSharpProtocol) -> Option<String> {
    let global = protocol.declared_names().filter(|name| name.namespace.is_empty());
    let hiding = global.filter(|name| is_in(COMMON_TYPES, &name.name));
    let hiding: Vec<_> =
        hiding.map(|name| format!("`{0}` hides UnityEngine.{0}", name.name)).collect();
    (!hiding.is_empty()).then(|| {
        let hiding = hiding.join(", ");
        format!(
            "in every script of a Unity project, {hiding}: pass --namespace NAME, or rename in Rust"
        )
    })
}

/// Adds package.json and the assembly definition.
pub fn add_manifests(package: &mut Package) {
    let (manifest_path, assembly_path) = ("package.json", "Runtime/Netmsg.Protocol.asmdef");
    let manifest = json!({
        "name": "com.netmsg.protocol",
        "version": "1.0.0",
        "displayName": "Network protocol",
        "description": signature(manifest_path),
        "unity": "2021.2",
        "samples": [{
            "displayName": "Client",
            "description": "A MonoBehaviour that keeps a connection.",
            "path": SAMPLE,
        }],
    });
    let assembly = json!({
        "name": "Netmsg.Protocol",
        "allowUnsafeCode": false,
        "autoReferenced": true,
        "comment": signature(assembly_path),
    });
    package.files.insert(manifest_path.into(), format!("{manifest:#}\n"));
    package.files.insert(assembly_path.into(), format!("{assembly:#}\n"));
}
