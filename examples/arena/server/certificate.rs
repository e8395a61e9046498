//! A certificate for development. A browser trusts it by its hash, if it is valid for less than two weeks.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs, process};

const DAY: Duration = Duration::from_secs(24 * 3600);

/// Returns a PEM file with a certificate and its key. It is kept for the week, so that an open page can reconnect
/// after a restart.
pub fn for_this_week() -> Result<PathBuf, Box<dyn Error>> {
    let now = SystemTime::now();
    let week = now.duration_since(UNIX_EPOCH)?.as_secs() / (7 * DAY).as_secs();
    let path = env::current_exe()?.with_file_name(format!("arena-{week}.pem"));
    if !path.exists() {
        let key = rcgen::KeyPair::generate()?;
        let mut params = rcgen::CertificateParams::new(["127.0.0.1".to_owned()])?;
        (params.not_before, params.not_after) = ((now - DAY).into(), (now + 10 * DAY).into());
        let draft = path.with_extension(process::id().to_string());
        fs::write(&draft, params.self_signed(&key)?.pem() + &key.serialize_pem())?;
        // Unlike a rename, this fails if another server has made the file meanwhile.
        let _another_was_first = fs::hard_link(&draft, &path);
        fs::remove_file(draft)?;
    }
    Ok(path)
}
