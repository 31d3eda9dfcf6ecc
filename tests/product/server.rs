//! A workbench on a free loopback port, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub struct Server {
    pub child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        Self::start_with(Command::new(env!("CARGO_BIN_EXE_megaduel")), folder)
    }

    /// `megaduel` is a command that runs the binary with any further arguments.
    pub fn start_with(mut megaduel: Command, folder: &Path) -> Self {
        let mut child =
            megaduel.args(["serve", "--port", "0"]).current_dir(folder).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        Self { child, port: line.split([':', '/']).nth(4).unwrap().parse().unwrap() }
    }

    /// Sends a request without waiting for its answer. `headers` replace the usual Host.
    pub fn send(&self, request: &str, headers: Option<&str>, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let headers = headers.unwrap_or("Host: 127.0.0.1:PORT").replace("PORT", &self.port.to_string());
        // A refusal may close the connection before a large body is all sent.
        let _ = stream.write_all(
            format!(
                "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            )
            .as_bytes(),
        );
        stream
    }

    pub fn ask(&self, request: &str, headers: Option<&str>, body: &str) -> (u16, Value) {
        let mut answer = Vec::new();
        let _ = self.send(request, headers, body).read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (
            answer[9..12].parse().unwrap(),
            serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
        )
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
