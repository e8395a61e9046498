fn main() -> std::process::ExitCode {
    netmsg_cli::main()
}
