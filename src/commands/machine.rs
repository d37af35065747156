//! Names this computer, for reports.

use wobble::softraster::SimdLevel;
use wobble_benches::Machine;

/// The processor, the system and this build.
pub fn describe() -> Machine {
    let profile = if cfg!(debug_assertions) { "debug (slow)" } else { "release" };
    Machine {
        cpu: cpu().unwrap_or_else(|| std::env::consts::ARCH.into()),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
        simd: SimdLevel::default().to_string(),
        system: system().unwrap_or_else(|| std::env::consts::OS.into()),
        build: format!("{} {profile}", env!("CARGO_PKG_VERSION")),
    }
}

/// The computer's name on its network.
pub fn name() -> Option<String> {
    std::env::var("COMPUTERNAME")
        .ok()
        .or_else(|| first_line("/proc/sys/kernel/hostname"))
        .or_else(|| output("hostname", &[]))
}

/// Its maker and model.
pub fn model() -> Option<String> {
    let parts = if cfg!(windows) {
        ["SystemManufacturer", "SystemProductName"]
            .map(|value| registry(r"HKLM\HARDWARE\DESCRIPTION\System\BIOS", value))
    } else {
        ["sys_vendor", "product_name"].map(|file| first_line(&format!("/sys/class/dmi/id/{file}")))
    };
    parts.into_iter().flatten().reduce(|maker, model| format!("{maker} {model}"))
}

#[cfg(target_arch = "x86_64")]
fn cpu() -> Option<String> {
    let words = (0x8000_0002..=0x8000_0004).map(std::arch::x86_64::__cpuid).flat_map(|r| [r.eax, r.ebx, r.ecx, r.edx]);
    let bytes: Vec<u8> = words.flat_map(u32::to_le_bytes).take_while(|&byte| byte != 0).collect();
    Some(String::from_utf8(bytes).ok()?.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[cfg(not(target_arch = "x86_64"))]
fn cpu() -> Option<String> {
    output("sysctl", &["-n", "machdep.cpu.brand_string"])
}

fn system() -> Option<String> {
    if cfg!(windows) {
        let [name, build] = ["ProductName", "CurrentBuild"]
            .map(|value| registry(r"HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion", value));
        return Some(format!("{}, build {}", name?, build?));
    }
    let Ok(release) = std::fs::read_to_string("/etc/os-release") else { return output("uname", &["-sr"]) };
    let name = release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME="))?.trim_matches('"');
    Some(format!("{name}, kernel {}", first_line("/proc/sys/kernel/osrelease")?))
}

fn registry(key: &str, value: &str) -> Option<String> {
    Some(output("reg", &["query", key, "/v", value])?.split_once("REG_SZ")?.1.trim().into())
}

fn first_line(path: &str) -> Option<String> {
    Some(std::fs::read_to_string(path).ok()?.lines().next()?.trim().into())
}

fn output(program: &str, arguments: &[&str]) -> Option<String> {
    let output = std::process::Command::new(program).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}
