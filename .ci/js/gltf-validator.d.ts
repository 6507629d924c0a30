// The part of the package that validate.mjs uses. It ships no types.
declare module 'gltf-validator' {
    interface Issue {
        code: string;
        message: string;
        pointer?: string;
        severity: number;
    }
    export function version(): string;
    export function validateBytes(
        data: Uint8Array,
        options: { maxIssues: number },
    ): Promise<{ issues: { numErrors: number; messages: Issue[] } }>;
}
