//! Headless Chromium, driven through its debugging pipe, and a static host for it.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use glam::Vec2;
use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Width and height in CSS pixels, and device pixels to each.
pub type Screen = [u32; 3];
pub const DESK: Screen = [1000, 700, 1];
pub const PHONE: Screen = [390, 780, 2];

/// One tab. Any error in a page's script fails the test.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    last_id: u64,
    /// Every address that a page has asked for, but for `data:` ones.
    pub requests: Vec<String>,
    _profile: TempDir,
}

impl Browser {
    pub fn new(screen: Screen) -> Self {
        let profile = TempDir::new().unwrap();
        // The pipe is descriptors 3 and 4. Chromium's sandbox does not start as root, or in most containers.
        let script = "exec chromium --headless --no-sandbox --enable-unsafe-swiftshader --disable-background-networking \
                      --remote-debugging-pipe --user-data-dir=\"$0\" 3<&0 4>&1 >/dev/null 2>&1";
        let mut command = Command::new("sh");
        command.args(["-c", script]).arg(profile.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser =
            Self { process, replies, session: Value::Null, last_id: 0, requests: Vec::new(), _profile: profile };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for method in ["Page.enable", "Runtime.enable", "Network.enable"] {
            browser.call(method, json!({}));
        }
        browser.resize(screen);
        browser
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let mut request = json!({ "id": self.last_id, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).unwrap();
            assert!(bytes.pop().is_some(), "Chromium is not installed, or has ended");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            assert!(message["method"] != "Runtime.exceptionThrown", "{message:#}");
            if let Some(address) = message["params"]["request"]["url"].as_str().filter(|it| !it.starts_with("data:")) {
                self.requests.push(address.into());
            }
            if message["id"] == self.last_id {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    pub fn resize(&mut self, [width, height, scale]: Screen) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": scale, "mobile": scale > 1 });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
        self.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": scale > 1 }));
    }

    #[track_caller]
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let parameters = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut reply = self.call("Runtime.evaluate", parameters);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply:#}");
        reply["result"]["value"].take()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while self.evaluate(&format!("Boolean({condition})")) != true {
            assert!(Instant::now() < deadline, "waited in vain for {condition}");
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    pub fn navigate(&mut self, address: &str) {
        for address in ["about:blank", address] {
            self.call("Page.navigate", json!({ "url": address }));
            self.wait_for("document.readyState == 'complete'");
        }
    }

    /// Opens a flip-book, and waits until it is ready to be turned.
    pub fn open(&mut self, address: &str) -> &mut Self {
        self.navigate(address);
        self.settle()
    }

    pub fn next_frame(&mut self) {
        self.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))");
    }

    /// Waits until the leaf has landed and the pages around are loaded.
    pub fn settle(&mut self) -> &mut Self {
        self.next_frame();
        self.wait_for("document.querySelector('#stage:not([data-loading]) #leaf[hidden]')");
        self.next_frame();
        self
    }

    pub fn text_of(&mut self, selector: &str) -> String {
        self.evaluate(&format!("document.querySelector({selector:?}).textContent")).as_str().unwrap().into()
    }

    pub fn count(&mut self, selector: &str) -> u64 {
        self.evaluate(&format!("document.querySelectorAll({selector:?}).length")).as_u64().unwrap()
    }

    /// The numbers of the open pages, as the bar gives them once the book is at rest.
    pub fn place(&mut self) -> String {
        self.settle().text_of("#place").split(" / ").next().unwrap().into()
    }

    /// A point of the elements that match, taken together, in shares of their width and height.
    pub fn point_in(&mut self, selector: &str, x: f32, y: f32) -> Vec2 {
        let boxes = self.evaluate(&format!(
            "[...document.querySelectorAll({selector:?})].map((it) => it.getBoundingClientRect())
                .flatMap((box) => [[box.left, box.top], [box.right, box.bottom]])"
        ));
        let corners: Vec<[f32; 2]> = serde_json::from_value(boxes).unwrap();
        let corners = corners.into_iter().map(Vec2::from);
        let min = corners.clone().reduce(Vec2::min).expect(selector);
        min + (corners.fold(min, Vec2::max) - min) * Vec2::new(x, y)
    }

    pub fn on_book(&mut self, x: f32, y: f32) -> Vec2 {
        self.point_in(".half:not([hidden])", x, y)
    }

    /// `kind` is `Pressed`, `Moved` or `Released`.
    pub fn mouse(&mut self, kind: &str, at: Vec2) {
        let kind = format!("mouse{kind}");
        let event = json!({ "type": kind, "x": at.x, "y": at.y, "button": "left", "clickCount": 1 });
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn click_at(&mut self, at: Vec2) -> &mut Self {
        self.mouse("Pressed", at);
        self.mouse("Released", at);
        self
    }

    pub fn click(&mut self, selector: &str) -> &mut Self {
        let at = self.point_in(selector, 0.5, 0.5);
        self.click_at(at)
    }

    /// Presses, moves and holds still. Both points are as for [`Self::on_book`]. Returns where the mouse is.
    pub fn pull(&mut self, from: [f32; 2], to: [f32; 2]) -> Vec2 {
        let [from, to] = [from, to].map(|[x, y]| self.on_book(x, y));
        self.mouse("Pressed", from);
        for step in 1..=3 {
            self.mouse("Moved", from.lerp(to, step as f32 / 3.0));
        }
        std::thread::sleep(Duration::from_millis(100));
        self.next_frame();
        to
    }

    pub fn drag(&mut self, from: [f32; 2], to: [f32; 2]) -> &mut Self {
        let at = self.pull(from, to);
        self.mouse("Released", at);
        self
    }

    /// Moves each finger from one point of the screen to another, and lifts them.
    pub fn swipe(&mut self, fingers: &[[[f32; 2]; 2]]) -> &mut Self {
        for step in 0..=4 {
            let point = |(id, [from, to]): (usize, &[[f32; 2]; 2])| {
                let at = Vec2::from(*from).lerp(Vec2::from(*to), step as f32 / 4.0);
                json!({ "id": id, "x": at.x, "y": at.y })
            };
            let points: Vec<_> = fingers.iter().enumerate().map(point).collect();
            let kind = if step == 0 { "touchStart" } else { "touchMove" };
            self.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
        }
        self.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
        self
    }

    pub fn press(&mut self, key: &str) -> &mut Self {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": key }));
        }
        self
    }

    pub fn picture(&mut self) -> RgbImage {
        let reply = self.call("Page.captureScreenshot", json!({ "optimizeForSpeed": true }));
        image::load_from_memory(&from_base64(reply["data"].as_str().unwrap())).unwrap().into_rgb8()
    }

    pub fn colour_at(&mut self, at: Vec2) -> [u8; 3] {
        let at = at * self.evaluate("devicePixelRatio").as_f64().unwrap() as f32;
        self.picture()[(at.x as u32, at.y as u32)].0
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium ends when its pipe is closed, which waiting does.
        self.process.wait().unwrap();
    }
}

fn from_base64(text: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut bytes = Vec::new();
    for chunk in text.trim_end_matches('=').as_bytes().chunks(4) {
        let bits = chunk.iter().fold(0, |bits, &digit| bits << 6 | DIGITS.find(char::from(digit)).unwrap() as u32);
        bytes.extend(&(bits << (6 * (4 - chunk.len()))).to_be_bytes()[1..chunk.len()]);
    }
    bytes
}

/// Serves a folder's files until the tests end.
pub struct Host {
    pub address: String,
    /// The paths that were asked for, in order.
    pub served: Arc<Mutex<Vec<String>>>,
}

impl Host {
    pub fn new(folder: PathBuf) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = Self { address: format!("http://{}", listener.local_addr().unwrap()), served: Arc::default() };
        let served = host.served.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let folder = folder.clone();
                let served = served.clone();
                std::thread::spawn(move || serve(&stream, &folder, &served));
            }
        });
        host
    }
}

fn serve(mut stream: &TcpStream, folder: &Path, served: &Mutex<Vec<String>>) -> Option<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split(' ').nth(1)?.trim_start_matches('/');
    served.lock().unwrap().push(path.into());
    let (status, body) = std::fs::read(folder.join(path)).map_or((404, Vec::new()), |body| (200, body));
    let kind = match path.rsplit('.').next()? {
        "html" => "text/html",
        "js" => "text/javascript",
        _ => "image/jpeg",
    };
    write!(stream, "HTTP/1.0 {status} \r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n", body.len()).ok()?;
    stream.write_all(&body).ok()
}
