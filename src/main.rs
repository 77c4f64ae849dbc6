fn main() -> std::process::ExitCode {
    jarfs::cli::main()
}
