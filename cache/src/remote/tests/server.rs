//! A real `buildbox-casd` on the loopback interface. Its path is in `VXCOOK_CASD`.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

pub struct Casd {
    process: Child,
    pub address: SocketAddr,
    pub dir: tempfile::TempDir,
}

impl Casd {
    pub fn start(options: &[&str]) -> Self {
        let program = std::env::var_os("VXCOOK_CASD").expect("VXCOOK_CASD must name buildbox-casd");
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let dir = tempfile::tempdir().unwrap();
        let mut command = Command::new(program);
        command
            .args([&format!("--bind={address}"), "--reserved=0"])
            .args(options);
        let process = command
            .arg(dir.path().join("casd"))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        let casd = Self {
            process,
            address,
            dir,
        };
        let is_up = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            TcpStream::connect(address).is_ok()
        });
        assert!(is_up, "buildbox-casd did not start");
        casd
    }
}

impl Drop for Casd {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
