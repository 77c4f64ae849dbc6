//! The options of mount(8) and mount.fuse3(8), which `-o` takes beside those of jarfs.

/// A mount is always `ro,nosuid,nodev`, and has no access times, symlinks or locks.
const ABOUT_WHAT_A_MOUNT_LACKS: &str = "rw ro dev nodev suid nosuid atime noatime relatime \
    norelatime strictatime nostrictatime diratime nodiratime lazytime nolazytime sync async dirsync \
    iversion noiversion mand nomand symfollow nosymfollow";

/// mount(8) acts on these itself, as it does on any that starts with `x-`.
const FOR_MOUNT_8: &str = "defaults auto noauto user users nouser nousers owner noowner group \
    nogroup nofail _netdev silent loud comment helper uhelper seclabel shared rshared private \
    rprivate slave rslave unbindable runbindable";

/// The server sets these itself, because it follows changes correctly only with its own values.
const TUNING: &str = "default_permissions rootmode blksize fd user_id group_id subtype nonempty \
    max_read max_write max_readahead max_background congestion_threshold large_read big_writes \
    async_read sync_read direct_io kernel_cache auto_cache noauto_cache entry_timeout \
    negative_timeout attr_timeout ac_attr_timeout noforget remember use_ino readdir_ino hard_remove \
    no_rofd_flush intr nointr intr_signal clone_fd max_threads max_idle_threads debug";

/// One item of a list.
#[derive(Clone)]
#[cfg_attr(not(feature = "fuse"), expect(dead_code, reason = "nothing can be mounted"))]
pub enum SystemOption {
    Ignored,
    AllowOther,
    AllowRoot,
    Exec(bool),
    AutoUnmount,
    Name(String),
    User(u32),
    Group(u32),
    Mask { files: Option<u16>, directories: Option<u16> },
    Label { kind: String, context: String },
}

impl SystemOption {
    /// `None` for a name that is not one of these.
    pub fn recognize(option: &str) -> Option<Result<Self, String>> {
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let id = || value.parse().map_err(|_| format!("give a number, as in {name}=1000"));
        let mask = || {
            let bits = u16::from_str_radix(value, 8).ok().filter(|&bits| bits <= 0o7777);
            bits.map(Some).ok_or_else(|| format!("give an octal mask, as in {name}=027"))
        };
        let is_ignored = || {
            let lists = [ABOUT_WHAT_A_MOUNT_LACKS, FOR_MOUNT_8, TUNING];
            lists.iter().flat_map(|list| list.split(' ')).any(|known| known == name)
                || name.to_ascii_lowercase().starts_with("x-")
        };
        Some(match (name, value) {
            ("allow_other", "") => Ok(Self::AllowOther),
            ("allow_root", "") => Ok(Self::AllowRoot),
            ("exec" | "noexec", "") => Ok(Self::Exec(name == "exec")),
            ("auto_unmount", "") => Ok(Self::AutoUnmount),
            ("fsname", _) => Ok(Self::Name(value.to_owned())),
            ("uid", _) => id().map(Self::User),
            ("gid", _) => id().map(Self::Group),
            ("umask", _) => mask().map(|bits| Self::Mask { files: bits, directories: bits }),
            ("fmask", _) => mask().map(|files| Self::Mask { files, directories: None }),
            ("dmask", _) => mask().map(|directories| Self::Mask { files: None, directories }),
            ("context" | "fscontext" | "defcontext" | "rootcontext", _) => {
                Ok(Self::Label { kind: name.to_owned(), context: value.to_owned() })
            }
            ("remount", _) => {
                Err("a mount cannot be changed; unmount it and mount it again".into())
            }
            ("blkdev" | "modules", _) => Err("jarfs has neither block devices nor modules".into()),
            ("", "") => Ok(Self::Ignored),
            _ if is_ignored() => Ok(Self::Ignored),
            _ => return None,
        })
    }

    pub fn parse(option: &str) -> Result<Self, String> {
        Self::recognize(option).unwrap_or_else(|| Err("there is no such option".into()))
    }
}
