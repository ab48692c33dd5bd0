package dev.belay.disk.store;

import dev.belay.runtime.Folders;
import dev.belay.runtime.Sizes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Decides whether there is room for more checkpoint bytes. */
interface Budget {
    /** One owner's room. */
    interface Account {
        /** Throws, with a message for the user, if the bytes do not fit. */
        void charge(long bytes) throws IOException;
    }

    /** The account of the owner whose checkpoints are in {@code folder}. */
    Account of(Path folder);

    static Budget of(Path root, OptionalLong bytesPerOwner) {
        File files = root.toFile();
        return bytesPerOwner.isPresent()
                ? new PerOwner(bytesPerOwner.getAsLong())
                : new Reserve(root, files::getTotalSpace, files::getUsableSpace);
    }

    /** Leaves the last 3% of the file system, up to 16 GiB, to the jobs' own files. */
    record Reserve(Path root, LongSupplier total, LongSupplier usable) implements Budget {
        @Override
        public Account of(Path folder) {
            long reserve = Math.min(total.getAsLong() / 100 * 3, 16L << 30);
            return bytes -> {
                long free = usable.getAsLong();
                if (reserve > 0 && free - bytes < reserve) {
                    throw new IOException("the file system of " + root + " has " + Sizes.format(free)
                            + " free, and checkpoints leave its last " + Sizes.format(reserve)
                            + " to the jobs; free some space, point disk.dir elsewhere, or set disk.budget");
                }
            };
        }
    }

    /**
     * Holds each owner to {@code disk.budget}. The files are counted again every few seconds and before a refusal, so
     * several processes can together overshoot by what they write in that time.
     */
    final class PerOwner implements Budget {
        private static final Duration RECOUNT = Duration.ofSeconds(5);

        private final long limit;
        private final Map<Path, Account> accounts = new ConcurrentHashMap<>();

        PerOwner(long limit) {
            this.limit = limit;
        }

        @Override
        public Account of(Path folder) {
            return accounts.computeIfAbsent(folder, Tally::new);
        }

        private static long size(Path path) throws IOException {
            try {
                BasicFileAttributes file =
                        Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                if (!file.isDirectory()) {
                    return file.size();
                }
            } catch (NoSuchFileException e) {
                return 0;
            }
            long size = 0;
            for (String name : Folders.names(path)) {
                size += size(path.resolve(name));
            }
            return size;
        }

        private final class Tally implements Account {
            private final Path folder;
            private long used;
            private long countAgainAt = System.nanoTime();

            Tally(Path folder) {
                this.folder = folder;
            }

            @Override
            public synchronized void charge(long bytes) throws IOException {
                if (used + bytes > limit || System.nanoTime() - countAgainAt >= 0) {
                    used = size(folder);
                    countAgainAt = System.nanoTime() + RECOUNT.toNanos();
                }
                if (used + bytes > limit) {
                    throw new IOException("this user's checkpoints would pass their disk.budget of "
                            + Sizes.format(limit) + "; raise it, or free some with 'belay checkpoints remove'");
                }
                used += bytes;
            }
        }
    }
}
