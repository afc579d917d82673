import { X } from "lucide-react";
import { Dialog as Primitive } from "radix-ui";
import { type ReactNode, useState } from "react";
import { Button } from "./Button";

interface DialogProps {
  title: ReactNode;
  description?: ReactNode;
  onClose: () => void;
  /** Makes the dialog a form, which Enter or a submit button in the footer sends. */
  onSubmit?: () => void;
  footer?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

/** Open for as long as it is mounted. */
export function Dialog({ title, description, onClose, onSubmit, footer, wide, children }: DialogProps) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const content = (
    <>
      <div className="dialog-body stack">{children}</div>
      {footer && <div className="dialog-footer row wrap">{footer}</div>}
    </>
  );
  return (
    <Primitive.Root open onOpenChange={onClose}>
      <Primitive.Portal>
        <Primitive.Overlay className="dialog-scrim" />
        <Primitive.Content
          className={wide ? "dialog wide" : "dialog"}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus()}
          onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
          {...(description ? {} : { "aria-describedby": undefined })}
        >
          <div className="dialog-header">
            <Primitive.Title>{title}</Primitive.Title>
            {description && <Primitive.Description className="muted">{description}</Primitive.Description>}
          </div>
          {onSubmit ? (
            <form
              noValidate
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                onSubmit();
              }}
            >
              {content}
            </form>
          ) : (
            content
          )}
          <Primitive.Close asChild>
            <Button variant="ghost" icon={X} aria-label="Close" className="icon-only dialog-close" />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Portal>
    </Primitive.Root>
  );
}
